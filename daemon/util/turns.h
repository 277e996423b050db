/* How the calling thread takes turns with others on a core. */
#pragma once

/* Short ones, so that it runs as soon as it wakes. It needs no privilege, and Linux 6.12 to act. */
void take_short_turns(void);
