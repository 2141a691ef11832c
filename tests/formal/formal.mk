# The proofs of docs/reference/security.md.

.PHONY: formal lint-formal
formal: export PROOFS = $(value K)
formal: ## Prove the core's guarantees and arithmetic; K=word chooses some
	@python3 -B tests/formal/prove.py $(BUILD)/formal "$$PROOFS"

lint: lint-formal
lint-formal:
	@echo "  LINT    the proofs"
	@$(VERILATOR) --lint-only -Itests/formal $(wildcard rtl/core/*.v rtl/portable/*.v) \
	  rtl/soc/osecpu_bus.v tests/formal/proofs.v --top-module proofs
	@$(VERILATOR) --lint-only tests/formal/one_word.v
	@mypy --strict --cache-dir $(BUILD)/mypy-formal tests/formal
