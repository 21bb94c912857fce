# The method catalogue. A study's `Name: {}` takes the entry as it stands here.
# The package exports each class of its own, and the contract tests cover it.
#
#   params    `n_classes` stands for the dataset's number of classes. `runs` stands for the study's
#             runs in the refit, and for a few restarts in the folds.
#   grid      Small, and with `relative: [true]` in units of the data's own scale, so that it suits
#             any dataset. A study's grid replaces it whole.
#   family    Methods of a family share a marker in figures, and take the colours in this order.
#   task      The task that the method was made for. Any method may run in either.
#   baseline  A simple rule that a method should beat. With `control`, it is never the answer.
#   inputs    A function from the dataset to what the method sees in place of its genes.
#   cost      Sizes jobs and cluster requests; see genesieve/planning/sizing.py.

LJELSR:
  class: genesieve.methods.spectral.jelsr.LJELSR
  description: Joint embedding learning and sparse regression, with L1 and L2,1 penalties
  family: ljelsr
  task: clustering
  params: &graph_selector {n_components: n_classes, n_genes: 100, n_neighbors: 5}
  grid: {alpha1: [1e-5, 1e-2], alpha2: [1e-4, 1e-2, 1e-1], beta: [1e-1, 10], relative: [true]}
  cost: &reweighted {linear: 10, quadratic: 0.2, copies: 4}
  cite: [wu2019]
JELSR:
  class: genesieve.methods.spectral.jelsr.JELSR
  description: Joint embedding learning and sparse regression, with the L2,1 penalty
  family: ljelsr
  task: clustering
  params: *graph_selector
  grid: {alpha: [1e-4, 1e-2, 1e-1], beta: [1e-1, 10], relative: [true]}
  cost: *reweighted
  cite: [hou2011]
SMART:
  class: genesieve.methods.spectral.smart.SMART
  description: Sparse multi-task regression on the neighbour graph's eigenvectors
  family: ljelsr
  task: clustering
  params: *graph_selector
  grid: {r1: [1e-4, 1e-1], r2: [1e-4, 1e-2, 1e-1], relative: [true]}
  cost: {linear: 80, quadratic: 1.5, copies: 4}
  cite: [wang2011]
ReDaC:
  class: genesieve.methods.spectral.redac.ReDaC
  description: Sparse PCA by recursive divide and conquer
  family: ljelsr
  task: clustering
  params: {n_components: n_classes, n_genes: 100}
  grid: {n_nonzero: [100, 200, 500, 1000]}
  cost: {linear: 100, quadratic: 0.05, copies: 4}
  cite: [zhao2012]
kmeans:
  class: sklearn.preprocessing.FunctionTransformer
  description: k-means on all genes
  family: ljelsr
  task: clustering
  cost: {linear: 20, quadratic: 0.05, per_run: 250, copies: 4}
  cite: [pedregosa2011]

PCA:
  class: sklearn.decomposition.PCA
  description: Principal component analysis
  family: rhnmf
  task: clustering
  params: {n_components: n_classes, svd_solver: arpack}
  cost: {linear: 20, quadratic: 0.05, copies: 4}
  cite: [pedregosa2011]
NMF:
  class: genesieve.methods.nmf.family.NMF
  description: Non-negative matrix factorisation
  family: rhnmf
  task: clustering
  params: &factorisation {n_components: n_classes, n_init: runs}
  cost: &per_restart {linear: 16, quadratic: 0, copies: 3}
  cite: [lee2001]
L21NMF:
  class: genesieve.methods.nmf.family.L21NMF
  description: NMF with the L2,1 loss, which resists outlying samples
  family: rhnmf
  task: clustering
  params: *factorisation
  cost: *per_restart
  cite: [kong2011]
GNMF:
  class: genesieve.methods.nmf.family.GNMF
  description: NMF smoothed over a neighbour graph
  family: rhnmf
  task: clustering
  params: &smoothed {<<: *factorisation, n_neighbors: 5}
  # From a graph that has next to no effect to one that makes the embedding nearly constant.
  grid: &relative_alpha {alpha: [1e-2, 1e-1, 1, 10, 100, 1e3], relative: [true]}
  cost: *per_restart
  cite: [cai2011]
HNMF:
  class: genesieve.methods.nmf.family.HNMF
  description: NMF smoothed over a hypergraph
  family: rhnmf
  task: clustering
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [zeng2014]
SHNMF:
  class: genesieve.methods.nmf.family.SHNMF
  description: NMF smoothed over a sparse-coding hypergraph
  family: rhnmf
  task: clustering
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [huang2018]
RGNMF:
  class: genesieve.methods.nmf.family.RGNMF
  description: NMF with the L2,1 loss and a neighbour graph
  family: rhnmf
  task: clustering
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [wang2016]
RHNMF:
  class: genesieve.methods.nmf.family.RHNMF
  description: NMF with the L2,1 loss and a hypergraph
  family: rhnmf
  task: clustering
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [yu2019]

all_genes:
  class: sklearn.preprocessing.FunctionTransformer
  description: The classifier on all genes
  family: fld-nrs
  task: classification
  cost: {linear: 20, quadratic: 0.5, copies: 5}
  cite: [pedregosa2011]
Lasso:
  class: genesieve.methods.lasso.LassoSelector
  description: The genes that a lasso regression on the class indicators keeps
  family: fld-nrs
  task: classification
  grid: {alpha: [0.02, 0.05, 0.1, 0.2]}
  cost: {linear: 50, quadratic: 0, copies: 5}
  cite: [tibshirani1996]
NRS:
  class: genesieve.methods.rough_sets.nrs.NRS
  description: A neighbourhood rough set reduct of all genes
  family: fld-nrs
  task: classification
  grid: {radius: &radii [0.05, 0.1, 0.15, 0.2]}
  cost: {linear: 30, quadratic: 0.5, copies: 6}
  cite: [hu2008]
RF:
  class: sklearn.ensemble.RandomForestClassifier
  description: A random forest on all genes
  family: fld-nrs
  task: classification
  cost: {per_fit: 0.06, linear: 100, quadratic: 0, copies: 3}
  cite: [breiman2001]
SNRRF:
  class: genesieve.methods.snrrf.SNRRF
  description: A random forest on the genes with the best signal-to-noise ratio
  family: fld-nrs
  task: classification
  grid: {n_genes: [10, 25, 50, 100]}
  cost: {per_fit: 0.06, linear: 20, quadratic: 0, copies: 4}
  cite: [breiman2001]
FLD-NRS:
  class: genesieve.methods.rough_sets.nrs.FLDNRS
  description: A neighbourhood rough set reduct of the genes that Fisher's discriminant ranks first
  family: fld-nrs
  task: classification
  grid: {n_candidates: [50, 200], shrinkage: [0.5, 0.99, 1], radius: *radii}
  cost: {linear: 10, quadratic: 0.05, copies: 7}
  cite: [sun2018]

majority:
  class: genesieve.methods.baselines.NoGenes
  description: Always the largest training class
  baseline: true
  control: true
  cost: &trivial {linear: 10, quadratic: 0, copies: 3}
top_variance:
  class: genesieve.methods.baselines.TopVariance
  description: The 100 most variable genes
  baseline: true
  params: {n_genes: 100}
  cost: *trivial
graph_only:
  class: genesieve.methods.graph_only.GraphOnly
  description: The neighbour graph's lowest eigenvectors
  task: clustering
  baseline: true
  params: {n_components: n_classes, n_neighbors: 5}
  cost: {linear: 20, quadratic: 0.1, copies: 4}
batch_only:
  class: genesieve.methods.baselines.BatchOnly
  description: A sample's batch and its total alone, with no gene
  inputs: genesieve.data.covariates.covariates
  baseline: true
  control: true
  cost: {linear: 2, quadratic: 0, copies: 3}
