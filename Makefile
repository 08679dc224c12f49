# Each target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt
# With a worker on each core, the libraries' own threads would only spin.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

# A sourced ROS 2 must not mix with the wheels in .venv.
ifdef ROS_DISTRO
unexport PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH RMW_IMPLEMENTATION ROS_DISTRO
endif

# The tests start hundreds of processes, and each would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo console local test quick fuzz lint figures gazebo

# Without a compiler the demo still runs, in one process.
demo: .venv/.installed
	@$(MAKE) --no-print-directory --silent .venv/.interfaces || true
	@$(BIN)/sightline demo

# The page for the sample flat's robot, which remembers its place in bags/console.
console: .venv/.console .venv/.interfaces
	@$(BIN)/sightline console --scene sightline_sim/sample/flat \
		--place bags/console/place --runs bags/console $(OPTIONS)

# The detector that runs on this computer. Its weights are fetched on first use.
local: .venv/.local
	@$(MAKE) --no-print-directory --silent .venv/.interfaces || true
	@echo "Ready: source .venv/bin/activate, and give --model-profile local."

# Gazebo takes 3.2 GB. `make test GAZEBO=no` does not fetch it, and its tests then skip.
test: .venv/.dev
	@$(MAKE) --no-print-directory -j 2 lint .venv/.interfaces $(if $(filter no,$(GAZEBO)),,gazebo)
	@$(MAKE) --no-print-directory --silent .venv/.local
	$(PYTEST) --durations 20

# Lint and the fast tests, with no PyTorch, Gazebo or ROS graph. test/conftest.py has the rule.
quick: lint
	$(PYTEST) --quick -q

# The property tests and the readers' fuzzing, with new examples: FUZZ_TIMES as many as in `test`.
fuzz: .venv/.dev
	$(BIN)/python -m pytest -m hypothesis --hypothesis-profile fuzz --timeout 0 -n 2

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the tables of docs/benchmarks.md. SETS holds the folders challenge, practice, homes, offices and sites.
figures: .venv/.installed $(if $(ROWS),$(if $(filter local,$(ROWS)),.venv/.local),.venv/.local)
	$(BIN)/python benchmarks/figures.py bags/figures $(addprefix --row ,$(ROWS)) $(OPTIONS) \
		$(if $(SETS),$(foreach set,challenge practice homes offices sites,--$(set) "$(SETS)/$(set)"))

gazebo: .venv/.installed
	@$(BIN)/python -m sightline_sim.gazebo.install

# Without python3-venv, Debian and Ubuntu leave a .venv that has Python and no pip.
.venv/.installed: setup.py constraints.txt
	@echo "Installing Sightline into .venv ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) -e ".[ros-wheels]"
	@touch $@

.venv/.console: .venv/.installed
	@echo "Installing the console's libraries ..."
	@$(INSTALL) -e ".[console]"
	@touch $@

.venv/.dev: .venv/.console
	@echo "Installing the test tools ..."
	@$(INSTALL) -e ".[dev]"
	@touch $@

.venv/.local: .venv/.installed
	@echo "Installing PyTorch and the local detector's other libraries ..."
	@$(INSTALL) -e ".[local]"
	@touch $@

.venv/.interfaces: .venv/.installed $(wildcard interfaces/*/*/*)
	@echo "Building the ROS interfaces ..."
	@$(BIN)/python interfaces/build.py
	@touch $@
