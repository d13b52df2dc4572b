/* The display list of the frame in hand. */
#pragma once

#include <nestbox/drawing.h>
#include <stddef.h>

void nbAddDrawVertex(float x, float y, float z);

/* Gives the item the present colour and texture, and the vertices added since the last item. */
void nbAddDrawItem(nbDrawItem item);

/* Frees the list, and restores every setting. */
void nbResetDrawing(void);
