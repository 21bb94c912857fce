# What the jobs import, at the versions in requirements.txt. genesieve itself comes from the workflow's copy.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  # The same builds as `make` installs, so the numbers are the same. conda-forge gets new versions later.
  - pip:
      - charset-normalizer==3.5.3
      - h5py==3.16.0
      - jinja2==3.1.6
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pillow==13.1.0
      - pyarrow==27.0.0
      - python-calamine==0.12.0
      - rdata==1.1.0
      - requests==2.34.2
      - ruamel.yaml==0.19.1
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - tabulate==0.10.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
      - xlsxwriter==3.3.8
      - xopen==2.1.0
