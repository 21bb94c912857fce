"""What was decided where a paper is silent or wrong. docs/methods.md gives the reasons in full."""

CHOICES = {
    "ljelsr": (
        "The paper gives no dimension for the embedding, so it equals the number of classes.",
        "LJELSR, JELSR and SMART run for 30 iterations at most, with ε = 1e-12, on values that are neither "
        "centred nor scaled. Highly expressed genes have an advantage as a result.",
        "The graph links each sample to its 5 nearest, with weight 1. Under heat weights, σ is by default "
        "the mean squared distance to a neighbour.",
        "LJELSR adds up its L1 weights over the columns of P, as Algorithm 1 is printed. The proof of "
        "Theorem 1 keeps the columns apart, so it does not cover this iteration.",
        "JELSR uses LJELSR's graph instead of its own locally linear weights, so only the L1 term separates "
        "them.",
        "The paper does not say what SMART regresses on. Here that is the graph's lowest non-constant "
        "eigenvectors, which keeps the labels from it as from its rivals.",
        "ReDaC starts from the principal axes and stops when its objective settles.",
        "Enrichment is computed locally with the test that ToppFun uses, on a later release of GO. Some of "
        "the paper's terms have since been merged or retired.",
        "Disease genes come from the open DISEASES database unless the study gives a pool. The paper used "
        "GeneCards, which lists many more genes per disease.",
        "The paper does not list its 192 ESCA samples, so esca has every primary tumour and normal sample of "
        "the TCGA release. A patient's samples stay in one fold.",
    ),
    "rhnmf": (
        "The rank of every factorisation, and of PCA, equals the number of classes.",
        "The L2,1 loss sums over samples, as in equation 11 and the updates, though equation 2 sums over "
        "genes. The updates descend the objective with α/2, so that is the one reported.",
        "A restart begins from uniform random factors scaled to the data's mean, and ends when its objective "
        "all but stops falling, or after 300 iterations.",
        "U's columns are brought to unit length at the end. A gene then scores its row sum of U, or under "
        "PCA its summed absolute loadings. The row sum is little more than the gene's mean, so outside this "
        "study the NMF methods score a gene by the spread of its fitted values.",
        "Graphs and hypergraphs use each sample's 5 nearest. The neighbour graph's edges have weight 1.",
        "The paper only cites SHNMF's sparse hypergraph. Ours is a reconstruction, from non-negative lasso "
        "codes with λ = 0.1.",
        "The paper does not say how a held-out sample is embedded. Here it is linked to its nearest training "
        "samples and minimises the same objective, with all else fixed.",
        "Tables 2 and 3 use raw values and the published α grid, which suits the L2,1 loss's scale and not "
        "the squared loss's. Companion tables repeat them after log2, and with α relative to each loss.",
        "The paper does not list its TCGA samples, so each cohort has all its primary tumours. The accession "
        "given for the single cells is wrong, so that dataset runs only if you define it.",
        "Only the paper's prose was at hand, not its tables. Its percentages are read as percentage points, "
        "and a lead of 'about' some size needs two thirds of that size or more.",
        "Disease genes come from the open DISEASES database unless the study gives a pool, not from "
        "GeneCards.",
    ),
    "fld-nrs": (
        "Rough sets see each gene scaled to [0, 1] on the training samples. The paper prints no radius, so "
        "it is tuned from 0.05 to 0.2.",
        "Where genes raise the dependency equally, FLD-NRS takes the higher Fisher score. That is the "
        "paper's own ingredient, so its rival NRS draws lots, and NRS_fisher shows the difference. A first "
        "gene is always taken.",
        "Fisher's discriminant yields mixtures of genes, and its within-class scatter has no inverse here. "
        "The scatter is shrunk towards its diagonal, and genes are ranked by their squared standardised "
        "weights. The shrinkage and the number of candidates are tuned.",
        "The dependency as printed equals γ(1 − γ), which is 0 when the classes separate perfectly. FLD-NRS "
        "has our repair, γ. FLD-NRS_printed is the authors' method, and the claims are judged on it.",
        "FLD-NRS stops adding genes as NRS does, and then drops any that became redundant, as definition 4 "
        "asks.",
        "The SVM is linear, on standardised genes. The paper does not name the other three classifiers of "
        "Figure 1: here they are 5 nearest neighbours, a decision tree and naive Bayes.",
        "Lasso regresses the class indicators on standardised genes, with its penalty tuned from 0.02 to "
        "0.2.",
        "SNRRF is a reconstruction: a forest on the genes of highest signal-to-noise ratio. RF uses every "
        "gene, since the paper does not explain its 2,880 for lung.",
        "The genes that the paper drops as all zero are taken to be those that never exceed 1, which gives "
        "its counts. Genes keep their column numbers from before that filter.",
        "The tables give measured processor time in place of the paper's orders of complexity. It compares "
        "our implementations, so it earns no verdict.",
    ),
}
