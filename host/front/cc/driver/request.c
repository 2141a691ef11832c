#include "front/cc/driver/request.h"

static GPtrArray *list_new(void) {
  return g_ptr_array_new_null_terminated(1, NULL, true);
}

Request request_new(void) {
  return (Request){GOAL_PROGRAM,
                   .words = list_new(),
                   .inputs = g_array_new(false, false, sizeof(Input)),
                   .for_clang = list_new(),
                   .include_folders = list_new(),
                   .defines = list_new(),
                   .library_folders = list_new(),
                   .wanted = list_new(),
                   .guests = list_new(),
                   .link = {list_new(), list_new(), .quotas = list_new()}};
}

void request_clear(Request *request) {
  GPtrArray *lists[] = {request->for_clang,    request->include_folders,
                        request->defines,      request->library_folders,
                        request->wanted,       request->guests,
                        request->link.wrapped, request->link.grants,
                        request->link.quotas,  request->words};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    g_ptr_array_unref(lists[i]);
  g_array_unref(request->inputs);
}
