# What the jobs import, at the versions in requirements.txt. genesieve itself comes from the workflow's copy.
channels:
  - conda-forge
dependencies:
  # Snakemake pickles a job's parameters, and 3.13 reads the paths that any supported Python pickled.
  - python=3.13
  - charset-normalizer=3.5.2
  - h5py=3.16.0
  - jinja2=3.1.6
  - llvmlite=0.50.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=3.0.6
  - pillow=12.3.0
  - pyarrow=25.0.0
  - python-calamine=0.6.1
  - rdata=1.1.0
  - requests=2.34.2
  - ruamel.yaml=0.19.1
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - tabulate=0.10.0
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
  - urllib3=2.8.0
  - xlsxwriter=3.2.9
  - xopen=2.1.0
