# The three papers, as published, on their own datasets and on stand-ins.
name: papers

datasets:
  paad_hnsc_chol_log2: {from: paad_hnsc_chol, preprocess: [log2]}
  paad_esca_chol_log2: {from: paad_esca_chol, preprocess: [log2]}
  paad_hnsc_esca_log2: {from: paad_hnsc_esca, preprocess: [log2]}
  hnsc_esca_chol_log2: {from: hnsc_esca_chol, preprocess: [log2]}
  paad_hnsc_chol_subset_log2: {from: paad_hnsc_chol_subset, preprocess: [log2]}
  acc_chol_ucs_log2: {from: acc_chol_ucs, preprocess: [log2]}
  chol_dlbc_ucs_log2: {from: chol_dlbc_ucs, preprocess: [log2]}
  treutlein_log2: {from: treutlein, preprocess: [log2]}
  yan_log2: {from: yan, preprocess: [log2]}
  # As many cells as the set that it stands in for. All 3,774 would take half of the second paper's time.
  pbmc: {preprocess: [{subsample: 540}]}

studies:
  ljelsr:
    paper: ljelsr
    title: "LJELSR: gene selection for clustering (Wu et al. 2019)"
    task: clustering
    annotation: download
    datasets: [all_aml, colon, esca, chol]
    # The published grids are tied to each dataset's scale. Any other dataset gets the catalogue's.
    methods:
      LJELSR:
        per_dataset:
          all_aml:
            grid:
              alpha1: &all_aml [1e5, 1e7, 1e9, 1e11, 1e13, 1e15, 1e17, 1e19, 1e21, 1e23, 1e25]
              alpha2: *all_aml
              beta: *all_aml
          colon:
            grid:
              alpha1: &around_one [1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5]
              alpha2: *around_one
              beta: *around_one
          esca: &ljelsr_tcga
            grid:
              alpha1: &tcga [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10]
              alpha2: *tcga
              beta: *tcga
          chol: *ljelsr_tcga
      JELSR:
        per_dataset:
          all_aml: {grid: {alpha: *all_aml, beta: *all_aml}}
          colon: {grid: {alpha: *around_one, beta: *around_one}}
          esca: {grid: {alpha: *tcga, beta: *tcga}}
          chol: {grid: {alpha: *tcga, beta: *tcga}}
      ReDaC: {}
      SMART:
        per_dataset:
          all_aml: {grid: {r1: *all_aml, r2: *all_aml}}
          colon: {grid: {r1: *around_one, r2: *around_one}}
          esca: {grid: {r1: *tcga, r2: *tcga}}
          chol: {grid: {r1: *tcga, r2: *tcga}}
      kmeans: {}
      top_variance: {}
      majority: {}

  rhnmf:
    paper: rhnmf
    title: "RHNMF: robust hypergraph NMF for clustering (Yu et al. 2019)"
    task: clustering
    annotation: download
    # Its fits are the dearest. The paper's 50 runs are shared among the repeats.
    repeats: 2
    datasets:
      - paad_hnsc_chol
      - paad_esca_chol
      - paad_hnsc_esca
      - hnsc_esca_chol
      - paad_hnsc_chol_subset
      - acc_chol_ucs
      - chol_dlbc_ucs
      - lung_epithelium
      - treutlein
      - yan
      - pbmc
      - paad_hnsc_chol_log2
      - paad_esca_chol_log2
      - paad_hnsc_esca_log2
      - hnsc_esca_chol_log2
      - paad_hnsc_chol_subset_log2
      - acc_chol_ucs_log2
      - chol_dlbc_ucs_log2
      - treutlein_log2
      - yan_log2
    methods:
      kmeans: {}
      PCA: {}
      NMF: &row_sum {params: {gene_score: row_sum}}
      L21NMF: *row_sum
      GNMF: &published {<<: *row_sum, grid: {alpha: *around_one}}
      HNMF: *published
      SHNMF: *published
      RGNMF: *published
      RHNMF: *published
      graph_only: {}
      top_variance: {}
      majority: {}
      # The same on raw values with the catalogue's grid, where α is in units of each loss's own scale.
      GNMF_relative: &relative
        base: GNMF
        variant: true
        datasets:
          [paad_hnsc_chol, paad_esca_chol, paad_hnsc_esca, hnsc_esca_chol, paad_hnsc_chol_subset,
           acc_chol_ucs, chol_dlbc_ucs, lung_epithelium, treutlein, yan, all_aml]
      HNMF_relative: {<<: *relative, base: HNMF}
      SHNMF_relative: {<<: *relative, base: SHNMF}
      RGNMF_relative: {<<: *relative, base: RGNMF}
      RHNMF_relative: {<<: *relative, base: RHNMF}

  fld-nrs:
    paper: fld-nrs
    title: "FLD-NRS: gene selection for classification (Sun et al. 2018)"
    task: classification
    annotation: download
    datasets: [colon, leukemia, lung, prostate]
    methods:
      all_genes: {}
      Lasso: {}
      # Fisher's score is the paper's own ingredient, so its rival must do without.
      NRS: {params: {ties: random}}
      NRS_fisher:
        base: NRS
        description: NRS with ties going to the higher Fisher score
        variant: true
      RF: {}
      SNRRF: {}
      FLD-NRS: {description: "FLD-NRS with our repair of the dependency, γ"}
      FLD-NRS_printed:
        base: FLD-NRS
        description: FLD-NRS with the dependency as the paper prints it, γ(1 − γ)
        variant: true
        params: &printed {dependency: printed}
      FLD-NRS_knn:
        base: FLD-NRS
        description: FLD-NRS as printed, with 5 nearest neighbours
        variant: true
        params: *printed
        classifier: {class: sklearn.neighbors.KNeighborsClassifier}
      FLD-NRS_tree:
        base: FLD-NRS
        description: FLD-NRS as printed, with a decision tree
        variant: true
        params: *printed
        classifier: {class: sklearn.tree.DecisionTreeClassifier}
      FLD-NRS_bayes:
        base: FLD-NRS
        description: FLD-NRS as printed, with naive Bayes
        variant: true
        params: *printed
        classifier: {class: sklearn.naive_bayes.GaussianNB}
      top_variance: {}
      majority: {}
