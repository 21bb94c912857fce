# The peers of consensus.py. MATRIX has one sample's doubles after another. Prints processor seconds.
# Usage: Rscript consensus.R hc|km|lee MATRIX GENES LARGEST_K RUNS
arguments <- commandArgs(trailingOnly = TRUE)
algorithm <- arguments[1]
numbers <- as.integer(arguments[3:5])
values <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), nrow = numbers[1])
seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])
set.seed(1)

# What ConsensusClusterPlus() calls for its consensus matrices, with its defaults and without its plots.
cluster <- function(resamples) {
  suppressMessages(ConsensusClusterPlus:::ccRun(
    values, maxK = numbers[2], repCount = resamples, pItem = 0.8, pFeature = 1, innerLinkage = "average",
    clusterAlg = algorithm, distance = if (algorithm == "km") "euclidean" else "pearson",
    verbose = FALSE, corUse = "everything"
  ))
}

# The first call of each loads code, and is not timed.
if (algorithm == "lee") {
  suppressMessages(library(NMF))
  invisible(nmf(values[1:50, ], 2, "lee"))
  for (k in 2:numbers[2]) {
    for (run in seq_len(numbers[3])) {
      time <- seconds(fit <- nmf(values, k, "lee"))
      cat(time, sprintf("%.17g", sum((values - fitted(fit))^2)), "\n")
    }
  }
} else {
  invisible(cluster(2))
  cat(min(replicate(2, seconds(cluster(numbers[3])))), "\n")
}
