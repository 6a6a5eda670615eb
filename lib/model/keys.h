/* The keys of attrs. pt-stream(5) and pt-bundle(5) say what each holds. */
#ifndef PT_MODEL_KEYS_H
#define PT_MODEL_KEYS_H

/* The capture. */
#define PT_ATTR_SOURCE "source"
#define PT_ATTR_FORMAT "format"
#define PT_ATTR_FORMAT_VERSION "format_version"
#define PT_ATTR_DEFAULT "default"
#define PT_ATTR_START "start"
#define PT_ATTR_CLOCK "clock"
#define PT_ATTR_CLOCK_RATE "clock_rate"
#define PT_ATTR_DURATION "duration"
#define PT_ATTR_WINDOW "window"
#define PT_ATTR_WINDOW_START "window_start"
#define PT_ATTR_WINDOW_END "window_end"
#define PT_ATTR_FRAME "frame"
#define PT_ATTR_LOOP "loop"
#define PT_ATTR_RUNS "runs"
#define PT_ATTR_INCOMPLETE "incomplete"
#define PT_ATTR_COMMENT "comment"
#define PT_ATTR_FILTER "filter"
#define PT_ATTR_MATCHED "matched"
#define PT_ATTR_MATCHED_COUNT "matched_count"
#define PT_ATTR_BY_CALLERS "by_callers"
#define PT_ATTR_LABELS "labels"
#define PT_ATTR_PERIOD "period"
#define PT_ATTR_PERIOD_TYPE "period_type"
#define PT_ATTR_PERIOD_UNIT "period_unit"
#define PT_ATTR_PROGRAM "program"
#define PT_ATTR_BUILD_ID "build_id"
#define PT_ATTR_DOC_URL "doc_url"
#define PT_ATTR_ESTIMATED "estimated"
#define PT_ATTR_MANGLED "mangled"
#define PT_ATTR_PID "pid"

/* Threads, which have a pid too. */
#define PT_ATTR_TID "tid"
#define PT_ATTR_PROCESS "process"
#define PT_ATTR_TRACK "track"
#define PT_ATTR_ASYNC "async"

/* Modules, which have a start and a build_id too. */
#define PT_ATTR_LIMIT "limit"
#define PT_ATTR_OFFSET "offset"
#define PT_ATTR_RELATIVE "relative"
#define PT_ATTR_HAS "has"
#define PT_ATTR_MVID "mvid"
#define PT_ATTR_PDB "pdb"
#define PT_ATTR_CHECKSUM "checksum"
#define PT_ATTR_MANAGED "managed"

/* Stack frames. */
#define PT_ATTR_SYSTEM_NAME "system_name"
#define PT_ATTR_START_LINE "start_line"
#define PT_ATTR_START_COLUMN "start_column"
#define PT_ATTR_COLUMN "column"
#define PT_ATTR_INLINE "inline"
#define PT_ATTR_FOLDED "folded"
#define PT_ATTR_KIND "kind"
#define PT_ATTR_COLOR "color"
#define PT_ATTR_SITE "site"
#define PT_ATTR_CODE "code"
#define PT_ATTR_CODE_OFFSET "code_offset"
#define PT_ATTR_CODE_SIZE "code_size"
#define PT_ATTR_METHOD "method"
#define PT_ATTR_SIGNATURE "signature"
#define PT_ATTR_PARAMETERS "parameters"
#define PT_ATTR_TYPE "type"
#define PT_ATTR_ARGUMENTS "arguments"

/* Records. */
#define PT_ATTR_SERIES "series"
#define PT_ATTR_MAIN "main"
#define PT_ATTR_TO "to"
#define PT_ATTR_SAMPLED_ADDRESS "sampled_address"
#define PT_ATTR_SAMPLED_FUNCTION "sampled_function"

/* A capture's line in a bundle's manifest. */
#define PT_ATTR_FROM "from"
#define PT_ATTR_NAMES "names"
#define PT_ATTR_SECTIONS "sections"

#endif
