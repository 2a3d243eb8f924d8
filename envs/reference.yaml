# The cross-check's libraries. giotto-tda needs an old Python, scikit-learn and NumPy, so they
# cannot share the jobs' environment. Without conda, the pip section goes into a venv.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - giotto-tda==0.6.2
      - gudhi==3.13.0
      - numpy==1.26.4
      - POT==0.9.7.post1
      - scikit-learn==1.3.2
      - scipy==1.17.1
