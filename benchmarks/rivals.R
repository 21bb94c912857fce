# The peers of rivals.py that are in R: Rscript rivals.R PACKAGE FILE N_SAMPLES SIZE...
# FILE holds doubles: each sample's class, then its genes.
# Prints the least processor time of several calls, then a line of genes for each size, counted from 0.

options(warn = -1) # glmnet warns whenever a path ends early
arguments <- commandArgs(TRUE)
suppressPackageStartupMessages(library(arguments[1], character.only = TRUE))
values <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), ncol = as.integer(arguments[3]))
sizes <- as.integer(arguments[-(1:3)])
y <- factor(values[1, ])
by_gene <- values[-1, ]
by_sample <- t(by_gene)

with_limma <- function() {
  ranking <- order(-eBayes(lmFit(by_gene, model.matrix(~y))[, -1])$F)
  lapply(sizes, head, x = ranking)
}

# As in ElasticNetSelector, each penalty is 0.9 of the one before, and the path ends at the largest size.
with_glmnet <- function() {
  family <- if (nlevels(y) > 2) "multinomial" else "binomial"
  path <- glmnet(
    by_sample, y, family,
    alpha = 0.5, nlambda = 45, lambda.min.ratio = 0.9^44, dfmax = max(sizes) - 1, pmax = ncol(by_sample)
  )
  betas <- if (is.list(path$beta)) path$beta else list(path$beta)
  scores <- Reduce(`+`, lapply(betas, abs))
  lapply(sizes, function(size) {
    score <- scores[, min(which(path$df >= size), ncol(scores))] * deviations
    used <- which(score > 0)
    head(used[order(-score[used])], size)
  })
}

# glmnet has these too, but does not return them, so they are not timed.
deviations <- apply(by_gene, 1, sd)
select <- match.fun(paste0("with_", arguments[1]))
# R's clock ticks in milliseconds, so quick calls are timed in batches.
seconds <- function(calls) sum(system.time(for (call in seq_len(calls)) select())[1:2]) / calls
panels <- select()
calls <- ceiling(0.1 / max(seconds(1), 0.001))
cat(min(replicate(3, seconds(calls))), "\n")
for (panel in panels) cat(panel - 1, "\n")
