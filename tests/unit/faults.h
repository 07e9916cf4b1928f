/* Makes one write or sync of the data folder fail. The test program defines those calls itself, so SQLite's too. */
#pragma once
#include <stdbool.h>

/* Of the writes and syncs of files below the folder, `survivors` succeed, and the next fails with this errno. */
void fault_arm(const char *folder, int survivors, int error);
/* Whether it struck. */
bool fault_disarm(void);
