PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
JUDGE := .venv/bin/judge
unexport PYTHONDONTWRITEBYTECODE # or each of pytest's workers would compile the tests every time

# Judges a solution that is meant to fail: exit status 1 is the right one.
fails = @echo; $(JUDGE) submit submissions/$(1); test $$? = 1
passes = @echo; $(JUDGE) submit submissions/$(1)

.PHONY: demo serve test bench

demo: .venv/.judge
	$(call passes,cup-game/linked_array.py)
	$(call fails,cup-game/slicing.py)
	$(call fails,cup-game/short_array.py)
	$(call fails,rubik-cycle/longest_cycle.py)
	@echo; $(JUDGE) verify rubik-cycle

serve: .venv/.server
	$(JUDGE) serve $(ARGS)

test: .venv/.test
	.venv/bin/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

bench: .venv/.test
	.venv/bin/python -m bench $(ONLY)

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.judge: pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --quiet --disable-pip-version-check -e .
	.venv/bin/python -m compileall -q judge
	touch $@

.venv/.server .venv/.test: .venv/.judge
	.venv/bin/python -m pip install --quiet --disable-pip-version-check -e '.[$(subst .,,$(@F))]'
	touch $@
