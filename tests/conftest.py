"""Ends every run with a plain count."""


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (len(reporter.stats.get(kind, []))
                                  for kind in ("passed", "failed", "error"))
        print(f"{passed} passed, {failed + errors} failed")
