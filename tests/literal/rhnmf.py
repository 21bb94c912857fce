"""The RHNMF paper's equations as printed, with no care for speed. X is genes × samples."""

import numpy as np
from sklearn.linear_model import Lasso


def neighbours(X, q):
    """The squared distances between samples, and each sample's q nearest others."""
    n = X.shape[1]
    distances = np.array([[np.sum((X[:, i] - X[:, j]) ** 2) for j in range(n)] for i in range(n)])
    return distances, [[j for j in np.argsort(distances[i], kind="stable") if j != i][:q] for i in range(n)]


def neighbour_graph(X, q, weight="binary", sigma=None):
    """E and Dᵥ of the neighbour graph."""
    distances, near = neighbours(X, q)
    sigma = sigma or np.mean([distances[i, js] for i, js in enumerate(near)])
    W = np.zeros_like(distances)
    for i, js in enumerate(near):
        for j in js:
            if weight == "heat":
                W[i, j] = W[j, i] = np.exp(-distances[i, j] / sigma)
            else:
                W[i, j] = W[j, i] = X[:, i] @ X[:, j] if weight == "dot" else 1
    return W, np.diag(W.sum(axis=1))


def from_edges(edges, w):
    """Equations 3 and 5 to 7."""
    H = np.array([[v in edge for edge in edges] for v in range(len(edges))], dtype=float)
    return H @ np.diag(w) @ np.linalg.inv(np.diag(H.sum(axis=0))) @ H.T, np.diag(H @ w)


def hypergraph(X, q):
    """E and Dᵥ, with the weights of equation 4."""
    distances, near = neighbours(X, q)
    edges = [[i, *js] for i, js in enumerate(near)]
    w = [np.exp(-distances[i, edge] / (distances[i, edge].sum() / q)).sum() for i, edge in enumerate(edges)]
    return from_edges(edges, np.array(w))


def sparse_hypergraph(X, q, penalty=0.1):
    m, n = X.shape
    X = X / np.linalg.norm(X, axis=0)
    edges, w = [], []
    for i in range(n):
        lasso = Lasso(penalty / m, positive=True, fit_intercept=False, tol=1e-13, max_iter=1_000_000)
        code = np.insert(lasso.fit(np.delete(X, i, axis=1), X[:, i]).coef_, i, 0)
        largest = [j for j in np.argsort(-code)[:q] if code[j] > 0]
        edges.append([i, *largest])
        w.append(code[largest].sum())
    return from_edges(edges, np.array(w))


def factorise(X, U, V, iterations, robust, alpha=0, graph=None):
    """Equations 11, 15 and 16. Returns U, V and the objective after each iteration."""
    n = X.shape[1]
    E, Dv = graph or (np.zeros((n, n)), np.zeros((n, n)))
    trace = []
    for _ in range(iterations):
        D = np.diag(1 / np.sqrt(((X - U @ V) ** 2).sum(axis=0) + 1e-10)) if robust else np.eye(n)
        U = U * (X @ D @ V.T) / np.maximum(U @ V @ D @ V.T, 1e-300)  # 0/0 for a gene of zeros
        V = V * (U.T @ X @ D + alpha * V @ E) / (U.T @ U @ V @ D + alpha * V @ Dv)
        squares, penalty = ((X - U @ V) ** 2).sum(axis=0), alpha * np.trace(V @ (Dv - E) @ V.T)
        trace.append(np.sqrt(squares + 1e-10).sum() + penalty / 2 if robust else squares.sum() + penalty)
    return U, V, np.array(trace)
