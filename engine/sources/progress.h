/* How far the process has come with the files that it last began to read. This is for a program that runs one statement
 * at a time: concurrent ones garble the figure, and nothing else. */
#pragma once
#include "engine/sources/file_list.h"

void progress_begin(SourceFiles files, size_t pieces);
void progress_add_bytes(size_t bytes);
void progress_add_piece(void);
/* From 0 to 1; negative when no files are being read. */
double progress_share(void);
