/* What a scene cannot hold is noted as it comes up, and named in the scene's description. */
#include "save/writer.h"

#include <stdio.h>
#include <string.h>

enum { mostNamed = 20 };

static bool wasJustNoted(const nbWriter *writer, const char *what) {
  if (writer->omissions.count == 0) {
    return false;
  }
  const nbOmission *last = &writer->omissions.items[writer->omissions.count - 1];
  return last->subject.object == writer->subject.object && strcmp(last->what, what) == 0;
}

void nbLeaveOut(nbWriter *writer, const char *what) {
  if (!wasJustNoted(writer, what) && nbRoomForOne(writer->scratch, writer->omissions)) {
    writer->omissions.items[writer->omissions.count++] = (nbOmission){what, writer->subject};
  }
}

void nbWriteWithin(nbWriter *writer, const char *key, dReal value, dReal low, dReal high) {
  if (value < low || value > high) {
    nbLeaveOut(writer, "a value beyond the range of its key, which has the nearest within it");
  }
  nbWriteNumber(writer, key, value < low ? low : (value > high ? high : value));
}

/* Writes the omission at `first` with the names of all its like, and strikes those off. */
static void describe(nbWriter *writer, int first) {
  const char *what = writer->omissions.items[first].what;
  char text[48];
  int count = 0;
  writer->put(writer, what);
  for (int i = first; i < writer->omissions.count; i++) {
    nbOmission *omission = &writer->omissions.items[i];
    if (!omission->what || strcmp(omission->what, what) != 0) {
      continue;
    }
    omission->what = NULL;
    if (++count <= mostNamed) {
      writer->put(writer, count == 1 ? " (" : ", ");
      nbPutName(writer, omission->subject);
    }
  }
  (void)snprintf(text, sizeof text, " and %d more)", count - mostNamed);
  writer->put(writer, count > mostNamed ? text : ")");
}

void nbWriteOmissions(nbWriter *writer) {
  if (writer->omissions.count == 0) {
    return;
  }
  nbWriteBare(writer, "description", "\"Left out of this scene: ");
  for (int i = 0; i < writer->omissions.count; i++) {
    if (writer->omissions.items[i].what) {
      writer->put(writer, i > 0 ? "; " : "");
      describe(writer, i);
    }
  }
  writer->put(writer, ".\"");
}
