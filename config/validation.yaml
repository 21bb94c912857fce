# Panels of at most ten genes, each tested on cohorts from other platforms.
name: validation

datasets:
  vdxs: {validate_on: [nkis, tcga_breast]}
  tcga_prostate: {validate_on: [welsh]}

studies:
  panels:
    title: Panels across platforms
    task: classification
    datasets: [vdxs, tcga_prostate]
    max_genes: 10
    methods:
      F_test: {}
      mRMR: {}
      elastic_net: {}
      FLD-NRS: {}
      all_genes: {}
      random_genes: {params: {n_genes: 10}}
      majority: {}
