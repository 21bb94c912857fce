# The method catalogue. A study's `Name: {}` takes the entry as it stands here.
# The package exports each class of its own, and the contract tests cover it.
#
#   params    `n_classes` stands for the dataset's number of classes. `runs` stands for the study's
#             runs in the refit, and for a few restarts in the folds.
#   grid      Small, and with `relative: [true]` in units of the data's own scale, so that it suits
#             any dataset. A study's grid replaces it whole.
#   family    Methods of a family share a marker in figures, and take the colours in this order.
#   task      The task that the method was made for. Any method may run in either.
#   label_free  It never looks at labels, so studies of both tasks share its fits.
#   baseline  A simple rule that a method should beat. With `control`, it is never the answer.
#   inputs    A function from the dataset to what the method sees in place of its genes.
#   cost      Sizes jobs and cluster requests; see genesieve/planning/sizing.py.

LJELSR:
  class: genesieve.methods.spectral.jelsr.LJELSR
  description: Joint embedding learning and sparse regression, with L1 and L2,1 penalties
  family: ljelsr
  task: clustering
  label_free: true
  params: &graph_selector {n_components: n_classes, n_genes: 100, n_neighbors: 5}
  grid: {alpha1: [1e-5, 1e-2], alpha2: [1e-4, 1e-2, 1e-1], beta: [1e-1, 10], relative: [true]}
  cost: &reweighted {linear: 10, quadratic: 0.2, copies: 4}
  cite: [wu2019]
JELSR:
  class: genesieve.methods.spectral.jelsr.JELSR
  description: Joint embedding learning and sparse regression, with the L2,1 penalty
  family: ljelsr
  task: clustering
  label_free: true
  params: *graph_selector
  grid: {alpha: [1e-4, 1e-2, 1e-1], beta: [1e-1, 10], relative: [true]}
  cost: *reweighted
  cite: [hou2011]
SMART:
  class: genesieve.methods.spectral.smart.SMART
  description: Sparse multi-task regression on the neighbour graph's eigenvectors
  family: ljelsr
  task: clustering
  label_free: true
  params: *graph_selector
  grid: {r1: [1e-4, 1e-1], r2: [1e-4, 1e-2, 1e-1], relative: [true]}
  cost: {linear: 80, quadratic: 1.5, copies: 4}
  cite: [wang2011]
ReDaC:
  class: genesieve.methods.spectral.redac.ReDaC
  description: Sparse PCA by recursive divide and conquer
  family: ljelsr
  task: clustering
  label_free: true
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
  label_free: true
  params: {n_components: n_classes, svd_solver: arpack}
  cost: {linear: 20, quadratic: 0.05, copies: 4}
  cite: [pedregosa2011]
NMF:
  class: genesieve.methods.nmf.family.NMF
  description: Non-negative matrix factorisation
  family: rhnmf
  task: clustering
  label_free: true
  params: &factorisation {n_components: n_classes, n_init: runs}
  cost: &per_restart {linear: 16, quadratic: 0, copies: 3}
  cite: [lee2001]
L21NMF:
  class: genesieve.methods.nmf.family.L21NMF
  description: NMF with the L2,1 loss, which resists outlying samples
  family: rhnmf
  task: clustering
  label_free: true
  params: *factorisation
  cost: *per_restart
  cite: [kong2011]
GNMF:
  class: genesieve.methods.nmf.family.GNMF
  description: NMF smoothed over a neighbour graph
  family: rhnmf
  task: clustering
  label_free: true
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
  label_free: true
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [zeng2014]
SHNMF:
  class: genesieve.methods.nmf.family.SHNMF
  description: NMF smoothed over a sparse-coding hypergraph
  family: rhnmf
  task: clustering
  label_free: true
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [huang2018]
RGNMF:
  class: genesieve.methods.nmf.family.RGNMF
  description: NMF with the L2,1 loss and a neighbour graph
  family: rhnmf
  task: clustering
  label_free: true
  params: *smoothed
  grid: *relative_alpha
  cost: *per_restart
  cite: [wang2016]
RHNMF:
  class: genesieve.methods.nmf.family.RHNMF
  description: NMF with the L2,1 loss and a hypergraph
  family: rhnmf
  task: clustering
  label_free: true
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

F_test:
  class: genesieve.methods.filters.FTest
  description: The genes with the highest F statistic
  family: supervised
  task: classification
  grid: &sizes {n_genes: [1, 2, 3, 5, 10, 20, 50, 100, 200]}
  cost: &ranking {linear: 2, quadratic: 0, copies: 4}
  cite: [pedregosa2011]
moderated_t:
  class: genesieve.methods.filters.ModeratedT
  description: The genes with the highest moderated t or F statistic, as in limma
  family: supervised
  task: classification
  grid: *sizes
  cost: *ranking
  cite: [smyth2004]
mRMR:
  class: genesieve.methods.filters.MRMR
  description: Minimum redundancy, maximum relevance
  family: supervised
  task: classification
  grid: *sizes
  cost: {linear: 10, quadratic: 0, copies: 5}
  cite: [ding2005]
ReliefF:
  class: genesieve.methods.relief.ReliefF
  description: The genes that best tell samples from their neighbours in other classes
  family: supervised
  task: classification
  grid: *sizes
  cost: {linear: 5, quadratic: 0.03, copies: 4}
  cite: [kononenko1994]
SVM-RFE:
  class: genesieve.methods.svm_rfe.SVMRFE
  description: Recursive feature elimination with a linear support vector machine
  family: supervised
  task: classification
  grid: *sizes
  cost: {per_fit: 0.006, linear: 20, quadratic: 0.05, copies: 5}
  cite: [guyon2002]
elastic_net:
  class: genesieve.methods.elastic_net.ElasticNetSelector
  description: The genes that a logistic regression keeps under the elastic net penalty
  family: supervised
  task: classification
  grid: *sizes
  cost: {linear: 20, quadratic: 0, copies: 4}
  cite: [zou2005]
PAM:
  class: genesieve.methods.filters.PAM
  description: The genes that survive in nearest shrunken centroids
  family: supervised
  task: classification
  grid: *sizes
  cost: *ranking
  cite: [tibshirani2002]

Laplacian_score:
  class: genesieve.methods.spectral.graph_filters.LaplacianScore
  description: The genes that differ least between neighbouring samples
  family: unsupervised
  task: clustering
  label_free: true
  params: {n_neighbors: 5}
  grid: &larger_sizes {n_genes: [10, 30, 100, 300]}
  cost: {linear: 20, quadratic: 0.05, copies: 5}
  cite: [he2005]
MCFS:
  class: genesieve.methods.spectral.graph_filters.MCFS
  description: Multi-cluster feature selection
  family: unsupervised
  task: clustering
  label_free: true
  params: {n_components: n_classes, n_neighbors: 5}
  grid: *larger_sizes
  cost: {per_fit: 0.02, linear: 200, quadratic: 0.05, copies: 5}
  cite: [cai2010]
Ward:
  class: sklearn.cluster.AgglomerativeClustering
  description: Ward's hierarchical clustering on all genes
  family: unsupervised
  task: clustering
  params: {n_clusters: n_classes}
  cost: {linear: 10, quadratic: 0.2, per_run: 0, copies: 3}
  cite: [pedregosa2011]
spectral:
  class: sklearn.cluster.SpectralClustering
  description: Spectral clustering of the neighbour graph on all genes
  family: unsupervised
  task: clustering
  params: {n_clusters: n_classes, affinity: nearest_neighbors, n_neighbors: 10, assign_labels: cluster_qr}
  cost: {per_fit: 0.01, linear: 10, quadratic: 0.1, per_run: 500, copies: 3}
  cite: [pedregosa2011]

majority:
  class: genesieve.methods.baselines.NoGenes
  description: Always the largest training class
  baseline: true
  control: true
  cost: &trivial {linear: 10, quadratic: 0, copies: 3}
top_variance:
  class: genesieve.methods.baselines.TopVariance
  description: The most variable genes
  baseline: true
  params: {n_genes: 100}
  cost: *trivial
random_genes:
  class: genesieve.methods.baselines.RandomGenes
  description: Genes drawn at random
  baseline: true
  control: true
  params: {n_genes: 100}
  cost: {linear: 2, quadratic: 0, copies: 3}
  cite: [venet2011]
graph_only:
  class: genesieve.methods.graph_only.GraphOnly
  description: The neighbour graph's lowest eigenvectors
  task: clustering
  label_free: true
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
