# Every method on every cohort that has been run, under both tasks.
name: leaderboard

# Values go on a log scale, and the 2,000 most variable genes of each training set are kept.
# The catalogue gives the other cohorts such steps itself.
datasets:
  all_aml: &logged {preprocess: [log2, &filter {top_variance: 2000}]}
  colon: *logged
  leukemia: {preprocess: [{floor: 100}, {ceiling: 16000}, log2, *filter]}
  lung: {preprocess: [{floor: 1}, log2, *filter]}
  # A quarter of its samples are on a larger scale, which per-million scaling removes.
  prostate: {preprocess: [{floor: 0}, cpm, log2, *filter]}
  chol: *logged
  acc_chol_ucs: *logged
  chol_dlbc_ucs: *logged
  treutlein: *logged
  yan: *logged
  # The JELSR family is cubic in the samples.
  pbmc: {preprocess: [{subsample: 300}, cpm, log2, *filter]}
  # NMF takes no negative values, and shifting each gene changes no distance.
  alizadeh: &shifted {preprocess: [*filter, shift]}
  bredel: *shifted
  garber: *shifted
  liang: *shifted
  tomlins: *shifted
  nkis: *shifted
  vdxs: *shifted
  tcga_head_neck: *shifted
  tcga_prostate: *shifted
  tcga_liver: *shifted

studies:
  clustering:
    title: "Leaderboard: clustering"
    task: clustering
    annotation: download
    repeats: 3
    runs: 3
    datasets: &datasets
      [all_aml, colon, leukemia, lung, prostate, chol, acc_chol_ucs, chol_dlbc_ucs, treutlein, yan, pbmc,
       alizadeh, armstrong, bhattacharjee, bredel, dyrskjot, garber, laiho, liang, nutt, pomeroy, ramaswamy,
       risinger, su, tomlins, west, yeoh, yagi, zhang, vdxs, nkis, tcga_breast, tcga_colorectal, tcga_kidney,
       tcga_head_neck, tcga_prostate, tcga_liver, roessler, welsh]
    # Like with like: selectors share one set of sizes, and embeddings one set of dimensions.
    methods:
      <<: &unsupervised
        LJELSR:
          grid:
            <<: &sizes {n_genes: [3, 10, 30, 100, 300]}
            alpha1: [1e-5, 1e-2]
            alpha2: &penalties [1e-4, 1e-2, 1e-1]
            beta: [1e-1, 10]
            relative: [true]
        JELSR: {grid: {<<: *sizes, alpha: *penalties, beta: [1e-1, 10], relative: [true]}}
        ReDaC: {grid: {<<: *sizes, n_nonzero: [300, 1000]}}
        SMART: {grid: {<<: *sizes, r1: [1e-4, 1e-1], r2: *penalties, relative: [true]}}
        Laplacian_score: &sized {grid: *sizes}
        MCFS: *sized
        PCA: &embedding {grid: &dimensions {n_components: [n_classes, 10]}}
        NMF: *embedding
        L21NMF: *embedding
        GNMF: &smoothed {grid: {<<: *dimensions, alpha: [1e-2, 1, 100], relative: [true]}}
        HNMF: *smoothed
        SHNMF: *smoothed
        RGNMF: *smoothed
        RHNMF: *smoothed
        graph_only: *embedding
        top_variance: *sized
        random_genes: *sized
        majority: {}
      kmeans: {}
      Ward: {}
      spectral: {}
  classification:
    title: "Leaderboard: classification"
    task: classification
    annotation: download
    repeats: 3
    runs: 3
    datasets: *datasets
    methods:
      <<: *unsupervised
      all_genes: {}
      Lasso: {}
      NRS: {}
      RF: {}
      SNRRF: *sized
      FLD-NRS: {}
      F_test: *sized
      moderated_t: *sized
      mRMR: *sized
      ReliefF: *sized
      SVM-RFE: *sized
      elastic_net: *sized
      PAM: *sized
