/* A file that is written under another name, and takes its own only once it is whole. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { nbLongestPath = 4096 };

typedef struct nbFile {
  FILE *stream;
  char target[nbLongestPath];
  char draft[nbLongestPath + 16]; /* Empty if the stream goes straight to the target. */
} nbFile;

/* Each returns false after a failure, with any old file as it was. */
bool nbOpenFile(nbFile *file, const char *path);
bool nbCloseFile(nbFile *file, bool isComplete);
