#include "program/call_groups.h"

#include "program/calls.h"

const CallGroup call_groups[] = {
    {"output", {CALL_PUT_STRING, CALL_WRITE}},
    {"input", {CALL_INKEY, CALL_READ}},
    {"drawing",
     {CALL_DRAW_POINT, CALL_DRAW_LINE, CALL_RECT, CALL_OVAL, CALL_DRAW_STRING, CALL_OPEN_WIN}},
    {"sleep", {CALL_SLEEP}},
    {"random", {CALL_RAND}},
    {"arguments", {CALL_ARGUMENT}},
    {"files", {CALL_FILE, CALL_FILE_READ, CALL_FILE_WRITE, CALL_READ, CALL_WRITE}},
    {"storage", {CALL_STORAGE}},
    {"restarts", {CALL_RESTART}},
    {"exit", {CALL_EXIT}},
    {0},
};
