/* Writing a file so that a failure leaves the old one whole. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): POSIX names it, for realpath.

#include "save/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { mostDrafts = 100 };

bool nbOpenFile(nbFile *file, const char *path) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  file->stream = NULL;
  file->draft[0] = 0;
  if (exists && !S_ISREG(old.st_mode)) { // A device or a pipe cannot be replaced, and holds nothing to lose.
    file->stream = fopen(path, "w");
    return file->stream != NULL;
  }
  if (exists && access(path, W_OK) != 0) {
    return false;
  }
  char *behindLinks = realpath(path, NULL);
  int length = snprintf(file->target, sizeof file->target, "%s", behindLinks ? behindLinks : path);
  free(behindLinks);
  for (int i = 0; i < mostDrafts && !file->stream && length < nbLongestPath; i++) {
    (void)snprintf(file->draft, sizeof file->draft, "%s.%d.tmp", file->target, i);
    file->stream = fopen(file->draft, "wx");
  }
  if (file->stream && exists) {
    (void)chmod(file->draft, old.st_mode);
  }
  return file->stream != NULL;
}

bool nbCloseFile(nbFile *file, bool isComplete) {
  bool stored = !ferror(file->stream);
  stored = fclose(file->stream) == 0 && stored && isComplete;
  if (!file->draft[0] || (stored && rename(file->draft, file->target) == 0)) {
    return stored;
  }
  (void)remove(file->draft);
  return false;
}
