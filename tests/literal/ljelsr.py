"""The first paper's methods, written as their equations read. X is genes × samples."""

import numpy as np

EPSILON = 1e-12


def laplacian(X, q=5):
    distances = np.array([np.linalg.norm(X.T - sample, axis=1) for sample in X.T])
    np.fill_diagonal(distances, np.inf)
    W = np.zeros_like(distances)
    np.put_along_axis(W, np.argsort(distances, kind="stable")[:, :q], 1, axis=1)
    W = np.maximum(W, W.T)
    return np.diag(W.sum(axis=1)) - W


def penalised_loss(X, Y, P, l1, l21):
    return np.sum((P.T @ X - Y) ** 2) + l1 * np.abs(P).sum() + l21 * np.linalg.norm(P, axis=1).sum()


def ljelsr(X, L, k, alpha1, alpha2, beta, iterations):
    """Algorithm 1, through the genes × genes matrix A. Returns P, Y and the objective's trace."""
    m, n = X.shape
    XXt = X @ X.T
    U = U_tilde = np.ones(m)
    trace = []
    for _ in range(iterations):
        A = XXt + np.diag(alpha1 * U + alpha2 * U_tilde)
        A_inv_X = np.linalg.solve(A, X)
        Y = np.linalg.eigh(L + beta * np.eye(n) - beta * X.T @ A_inv_X)[1][:, :k].T
        P = A_inv_X @ Y.T
        U = np.sum(1 / (2 * np.maximum(np.abs(P), EPSILON)), axis=1)
        U_tilde = 1 / (2 * np.maximum(np.linalg.norm(P, axis=1), EPSILON))
        trace.append(np.trace(Y @ L @ Y.T) + beta * penalised_loss(X, Y, P, alpha1, alpha2))
    return P, Y, np.array(trace)


def smart(X, Y, r1, r2, iterations):
    """Returns P and the objective's trace."""
    D = np.full((len(Y), len(X)), r1 + r2)
    trace = []
    for _ in range(iterations):
        P = np.array([np.linalg.solve(X @ X.T + np.diag(d), X @ y) for d, y in zip(D, Y, strict=True)]).T
        rows = np.linalg.norm(P, axis=1)
        D = r1 / (2 * np.maximum(np.abs(P.T), EPSILON)) + r2 / (2 * np.maximum(rows, EPSILON))
        trace.append(penalised_loss(X, Y, P, r1, r2))
    return P, np.array(trace)


def redac(X, k, t, iterations):
    """Returns V and the objective's trace."""
    A = X.T - X.mean(axis=1)
    V = np.linalg.svd(A, full_matrices=False)[2][:k].T
    U = A @ V
    trace = []
    for _ in range(iterations):
        for i in range(k):
            R = A - U @ V.T + np.outer(U[:, i], V[:, i])
            v = R.T @ U[:, i]
            v[np.argsort(-np.abs(v))[t:]] = 0
            V[:, i] = v / np.linalg.norm(v)
            U[:, i] = R @ V[:, i]
        trace.append(np.sum((A - U @ V.T) ** 2))
    return V, np.array(trace)
