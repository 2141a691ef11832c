#include "front/cc/driver/job.h"

#include "base/draft.h"
#include "base/file.h"
#include <string.h>

Job job_new(const Request *request) {
  Job job = {request, g_ptr_array_new_with_free_func(g_free),
             g_ptr_array_new_with_free_func(g_free)};
  for (guint i = 0; i < request->inputs->len; i++)
    if (request_input_at(request, i)->kind <= INPUT_C)
      g_ptr_array_add(job.paths_read, g_strdup(request_input_at(request, i)->name));
  if (request->profile)
    g_ptr_array_add(job.paths_read, g_strdup(request->profile));
  return job;
}

void job_clear(Job *job) {
  g_ptr_array_unref(job->paths_read);
  g_ptr_array_unref(job->paths_written);
}

bool job_claim(Job *job, const char *path, GError **error) {
  g_ptr_array_add(job->paths_written, g_strdup(file_output_path(path)));
  return check_outputs((const char **)job->paths_written->pdata, job->paths_written->len,
                       job->paths_read, error);
}

bool job_write(Job *job, const char *path, GBytes *bytes, GError **error) {
  return job_claim(job, path, error) &&
         file_write(file_output_path(path), g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                    error);
}

bool job_write_text(Job *job, const char *path, const GString *text, GError **error) {
  g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
  return job_write(job, path, bytes, error);
}

char *path_with_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  int length = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
  return g_strdup_printf("%.*s%s", length, path, ending);
}

char *job_output(const Job *job, const char *input, const char *ending) {
  g_autofree char *name = g_path_get_basename(input);
  return job->request->output ? g_strdup(job->request->output) : path_with_ending(name, ending);
}
