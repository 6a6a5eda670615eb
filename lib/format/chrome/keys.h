/* What the reader and the writer of traces agree on. */
#ifndef PT_FORMAT_CHROME_KEYS_H
#define PT_FORMAT_CHROME_KEYS_H

/* A span's attr with this prefix is an arg: a number, true or false. */
#define PT_CHROME_ARG "arg."

/* The member of an event that numbers its track. Viewers ignore it. */
#define PT_CHROME_TRACK "pt_track"

/* A wait is an async slice with this category, and this end to its name. */
#define PT_CHROME_WAIT_CATEGORY "wait"
#define PT_CHROME_WAIT_NAME " waits"

#endif
