#include "parts.h"

bool __has_files, __has_cookies, __keeps_lines, __has_wide_text, __prints_wide, __scans_streams,
    __scans_wide_streams, __is_utf8;
