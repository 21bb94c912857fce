# Every method on every catalogue dataset under both tasks, with the catalogue's scale-relative grids.
name: leaderboard

# Values go on a log scale. The 5,000 most variable genes of each training set are kept.
datasets:
  all_aml: {preprocess: [log2]}
  colon: {preprocess: [log2]}
  leukemia: {preprocess: [{floor: 100}, {ceiling: 16000}, log2, &filter {top_variance: 5000}]}
  lung: {preprocess: [{floor: 1}, log2, *filter]}
  # A quarter of its samples are on a larger scale, which per-million scaling removes.
  prostate: {preprocess: [{floor: 0}, cpm, log2, *filter]}
  esca: &logged {preprocess: [log2, *filter]}
  chol: *logged
  paad_hnsc_chol: *logged
  paad_esca_chol: *logged
  paad_hnsc_esca: *logged
  hnsc_esca_chol: *logged
  acc_chol_ucs: *logged
  chol_dlbc_ucs: *logged
  treutlein: *logged
  yan: *logged
  # The JELSR family is cubic in the samples.
  pbmc: {preprocess: [{subsample: 300}, cpm, log2, {top_variance: 2000}]}

studies:
  clustering:
    title: "Leaderboard: clustering"
    task: clustering
    annotation: download
    repeats: 2
    runs: 10
    datasets: &datasets
      [all_aml, colon, leukemia, lung, prostate, esca, chol, paad_hnsc_chol, paad_esca_chol, paad_hnsc_esca,
       hnsc_esca_chol, acc_chol_ucs, chol_dlbc_ucs, treutlein, yan, pbmc]
    methods:
      <<: &unsupervised
        LJELSR: {}
        JELSR: {}
        ReDaC: {}
        SMART: {}
        PCA: {}
        NMF: {}
        L21NMF: {}
        GNMF: {}
        HNMF: {}
        SHNMF: {}
        RGNMF: {}
        RHNMF: {}
        graph_only: {}
        top_variance: {}
        majority: {}
      kmeans: {}
  classification:
    title: "Leaderboard: classification"
    task: classification
    annotation: download
    # Only the best restart is classified, so each repeat takes as many as a fold does.
    repeats: 2
    runs: 6
    datasets: *datasets
    methods:
      <<: *unsupervised
      all_genes: {}
      Lasso: {}
      NRS: {}
      RF: {}
      SNRRF: {}
      FLD-NRS: {}
