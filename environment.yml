# The dependencies of pyproject.toml, from conda-forge: conda env create -f environment.yml
name: nmfcore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - cvxpy>=1.6
  - highspy>=1.8
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2
  - python-flint>=0.7
  - regex>=2024.11.6
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - typer>=0.15
  - z3-solver>=4.13
  - hatchling>=1.26
  - hypothesis>=6.100
  - mypy>=1.13
  - pytest>=8.3
  - pyyaml>=6.0
  - ruff>=0.8
  - pip
  - pip:
      - python-sat>=1.8.dev13
      - --editable .
