# Writes limma's and glmnet's answers on seeded synthetic data, for tests/methods/test_rivals.py.
# Run it from the top of the checkout: Rscript tools/rival_oracles.R

suppressPackageStartupMessages({
  library(limma)
  library(glmnet)
})

N_GENES <- 60
# The last is out of reach, so it stands for the path's end.
SIZES <- c(2, 8, 20, 1000)

save_table <- function(table, name) {
  path <- file.path("tests", "methods", "oracles", paste0(name, ".tsv"))
  write.table(table, path, sep = "\t", quote = FALSE, row.names = FALSE)
}

# Correlated genes of unequal variances. The first 12 differ between the classes.
simulate <- function(y) {
  X <- matrix(rnorm(length(y) * N_GENES), ncol = N_GENES) + outer(rnorm(length(y)), runif(N_GENES, -1, 1))
  for (gene in 1:12) X[, gene] <- X[, gene] + (y == gene %% nlevels(factor(y))) * runif(1, 0.8, 2)
  round(sweep(X, 2, sqrt(5 / rchisq(N_GENES, 5)), "*") + 8, 2)
}

moderated_f <- function(X, y) {
  fit <- eBayes(lmFit(t(X), model.matrix(~ factor(y))))
  signif(fit[, -1]$F, 10)
}

# For each size, the non-zero coefficients at the first penalty that gives so many genes. Rows and genes
# count from 0. As in ElasticNetSelector, each penalty is 0.9 of the one before.
elastic_net <- function(X, y, alpha) {
  X <- scale(X) * sqrt(nrow(X) / (nrow(X) - 1))
  family <- if (max(y) > 1) "multinomial" else "binomial"
  fit <- function(...) glmnet(X, factor(y), family, alpha = alpha, standardize = FALSE, ...)
  path <- fit(lambda = fit()$lambda[1] * 0.9^(0:44), thresh = 1e-16, maxit = 1e7)
  betas <- if (is.list(path$beta)) path$beta else list(path$beta)
  do.call(rbind, lapply(SIZES, function(size) {
    at <- min(which(path$df >= size), length(path$lambda))
    coef <- do.call(rbind, lapply(betas, function(beta) unname(beta[, at])))
    used <- which(coef != 0, arr.ind = TRUE)
    data.frame(
      alpha = alpha, size = size, lambda = signif(path$lambda[at], 10),
      row = used[, 1] - 1, gene = used[, 2] - 1, coef = signif(coef[used], 7)
    )
  }))
}

set.seed(1)
for (sizes in list(c(18, 12), c(14, 10, 8))) {
  y <- sample(rep(seq_along(sizes) - 1, sizes))
  X <- simulate(y)
  # With equal variances, limma's prior has infinitely many degrees of freedom.
  even <- sweep(X, 2, lmFit(t(X), model.matrix(~ factor(y)))$sigma / seq(1, 1.1, length.out = N_GENES), "/")
  save_table(data.frame(class = y, X), paste0("data_", length(sizes)))
  save_table(data.frame(F = moderated_f(X, y), even = moderated_f(even, y)), paste0("limma_", length(sizes)))
  save_table(rbind(elastic_net(X, y, 0.5), elastic_net(X, y, 0.9)), paste0("glmnet_", length(sizes)))
}
