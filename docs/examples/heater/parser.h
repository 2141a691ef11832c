// Turns a line of text from outside into a command. It runs in the compartment "parser".
#pragma once

struct command {
  enum { UNKNOWN, STATUS, SET } kind;
  unsigned power, serial, tag; // of SET
  unsigned lines;              // of STATUS: how many the parser has seen since it was started
};

struct command parse(const char *line);
