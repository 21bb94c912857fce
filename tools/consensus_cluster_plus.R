# ConsensusClusterPlus on a samples × columns table, with k chosen by the least PAC.
# Usage: Rscript consensus_cluster_plus.R hc|km IN.tsv OUT.txt [IN.tsv OUT.txt ...]
arguments <- commandArgs(trailingOnly = TRUE)
algorithm <- arguments[1]
files <- matrix(arguments[-1], nrow = 2)
pdf(NULL)
for (at in seq_len(ncol(files))) {
  n_columns <- length(scan(files[1, at], nlines = 1, quiet = TRUE))
  values <- matrix(scan(files[1, at], quiet = TRUE), nrow = n_columns)
  fits <- suppressMessages(ConsensusClusterPlus::ConsensusClusterPlus(
    values, maxK = 8, reps = 50, pItem = 0.8, clusterAlg = algorithm, seed = 1,
    distance = if (algorithm == "km") "euclidean" else "pearson"
  ))[-1]
  pac <- sapply(fits, function(fit) {
    pairs <- fit$consensusMatrix[lower.tri(fit$consensusMatrix)]
    mean(pairs > 0.1 & pairs < 0.9)
  })
  writeLines(as.character(fits[[which.min(pac)]]$consensusClass), files[2, at])
}
