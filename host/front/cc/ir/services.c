#include "front/cc/ir/services.h"

#define SERVICE_ROW(name, arguments, results) {BUILT_IN #name, results},

static const struct {
  const char *name;
  int results;
} services[] = {WORD_SERVICES(SERVICE_ROW)};

Service service_of(Value function) {
  Service service = g_str_has_prefix(name_of(function), BUILT_IN) ? 0 : SERVICE_COUNT;
  while (service < SERVICE_COUNT && g_ascii_strcasecmp(name_of(function), services[service].name))
    service++;
  return service;
}

int service_results(Service service) {
  return services[service].results;
}

bool is_call_of(Value in, Service service) {
  return *called_name(in) && service_of(LLVMGetCalledValue(in)) == service;
}

bool involves_contexts(Value function) {
  Service service = service_of(function);
  return service >= SERVICE_HANDLE && service < SERVICE_COUNT && service != SERVICE_LEND;
}
