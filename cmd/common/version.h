#ifndef CMD_COMMON_VERSION_H
#define CMD_COMMON_VERSION_H

#define PT_VERSION "0.2.0"

#endif
