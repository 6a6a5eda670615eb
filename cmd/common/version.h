#ifndef CMD_COMMON_VERSION_H
#define CMD_COMMON_VERSION_H

#define PT_VERSION "0.1.0"

#endif
