# The dataset catalogue. docs/datasets.md describes the datasets and the keys.

files:
  Colon.rda:
    url: https://raw.githubusercontent.com/cran/plsgenomics/8c770daf139b94f6dd073529a53863d6db902a98/data/Colon.rda
    sha256: c0138c39df533b6a122133ec4fe9f63cbced94e7462990262da33f2836cc2e06
  colon.csv:
    url: https://raw.githubusercontent.com/khusbume1/KNN-algorithm-to-predict-cancer/84522681b79517d84e913405d97adf508e945814/colon.csv
    sha256: 1813444ef7ce138595a5c610ce2f9ddf6346de5d52ea6fadc7c70f76840bc243
  golub.RData:
    url: https://raw.githubusercontent.com/ramhiser/datamicroarray/a95f6f68ed3debf48ee54f198435fa12aa655b16/data/golub.RData
    sha256: 594f5507597fb2352d210c803a88a218fbf6d1f2705372029e5738815216747b
  gordon.RData:
    url: https://raw.githubusercontent.com/ramhiser/datamicroarray/a95f6f68ed3debf48ee54f198435fa12aa655b16/data/gordon.RData
    sha256: 09173f9c7b7d30bbbeca08b945755a03ad7601f4560bb185d47e3e441fc096f3
  prostate.train.rda:
    url: https://raw.githubusercontent.com/cran/SIS/97c211f37ec3a8493bc2f55104dc4d2494bb825b/data/prostate.train.rda
    sha256: 8a4631313f6cd59ced2b2015edcdc11e6c94d05233702cdedc2272dc8df05dea
  prostate.test.rda:
    url: https://raw.githubusercontent.com/cran/SIS/97c211f37ec3a8493bc2f55104dc4d2494bb825b/data/prostate.test.rda
    sha256: 75fedb23351a72018264ebb0d81668efc19149e1e6f04b91274c8edd3955e5ca
  GPL80.rda:
    url: https://raw.githubusercontent.com/yin-huamin/Dbio/0fd244deff9cf261d8eaf34899360cab9d9284c5/data/GPL80.rda
    sha256: 3f7dc72f9ec6def186fdfc923caa4e7326e3a2bc923f191d27483c8bbc864890
  Human_AFFY_HG_U95_MSigDB_7_0_final.chip:
    url: https://raw.githubusercontent.com/GSEA-MSigDB/GSEA_R/b49beee596ec188deaf62cb3d40d1c7c006af347/inst/extdata/Human_AFFY_HG_U95_MSigDB_7_0_final.chip
    sha256: b9176375e48a01722f898fcb973980568479288f33a38245bc54f3b189a0dfb0
  CHOL.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/CHOL.rnaseq.20160128.rda
    sha256: 5668d7d15d74ad9bad784dcf5305d339335b5f924df07c97e74ce8f4ccc96752
  ACC.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/ACC.rnaseq.20160128.rda
    sha256: e3e2323c5fa7542f10e97d6090192ac5f20b99fb9aa9ea533136265390584463
  DLBC.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/DLBC.rnaseq.20160128.rda
    sha256: 1e6270aebf342bf1e78e446e30d90be59165f9e2fe099a5de75c72d5715af97b
  UCS.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/UCS.rnaseq.20160128.rda
    sha256: 12ad19bd2972c3165e1d3705fa01bb4a30dfb8e53fc0d7e1d6c0e9ead9d47555
  yan.rda:
    url: https://raw.githubusercontent.com/hemberg-lab/SC3/5f5161b1aea7dacaad14eb2433b568bbfbd85b8a/data/yan.rda
    sha256: 04dbe1de78f59e157da8c438295d07b7c8694effe2e3adffa12c18fcd69c0a26
  treutlein.rda:
    url: https://raw.githubusercontent.com/hemberg-lab/SC3/3863c264c723bb43cdc38f49fa344c5f5c5fc9c9/data/treutlein.rda
    sha256: f2e1baa99947ae5c7918a9a79cf86f0d5ebf4d395733cdeec3fe726580af8e44
  pbmc_facs.RData:
    url: https://raw.githubusercontent.com/stephenslab/fastTopics/8406f5f4de379e7ff8b43ecfee93cca42a8e7a57/data/pbmc_facs.RData
    sha256: 90ae0879b8c7ba4d456f9a0d1be964213b0dda6788a7b05b48d867b9f76f2946
  pdac.rda:
    url: https://raw.githubusercontent.com/cran/ShrinkageTrees/030ae28b1f400a2b3e00d2f17d1e7764a72fbb09/data/pdac.rda
    sha256: 6713609bd2297804190eff0d286e23a8b9b5caeeb328f4b4ff74815bc407b6f7
  HNSC.RData:
    url: https://raw.githubusercontent.com/hui-sheen/MetaGSCA/47297285adcf091ff6dbbc1f8e5c0883cb381ea6/data/HNSC.RData
    sha256: f165b4db1d8eb387f4211c01a45b682070ec972c0c24638248c489628a394402
  integrated.tsv:
    url: https://raw.githubusercontent.com/dhimmel/diseases/9ffce4c46d243392a66192ec879df153b2f6830a/data/integrated.tsv
    sha256: 2757ad2470fb9934749f937e331dc10b00eba989915ed089133923821513a53b
  ESCA.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/ESCA.rnaseq.20160128.rda
    git_blob: b07863e8ccb1cea249d7079a2429f66f9b1b3405
  HNSC.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/HNSC.rnaseq.20160128.rda
    git_blob: 851f4a70d5bca0382635eef016a6824eb8330c50
  PAAD.rnaseq.20160128.rda:
    url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/PAAD.rnaseq.20160128.rda
    git_blob: a22470a4d17b722068c7832b7244ca2f791282d2

# Any other TCGA cohort of the same release. Its file has no checksum.
cohort_url: https://raw.githubusercontent.com/RTCGA/RTCGA.rnaseq.20160128/a27dfdb25a025aa4e3fb92bd311808300f0033e0/data/{code}.rnaseq.20160128.rda

# Every cohort of the release, with its samples to size jobs. The first four are counted, the rest are estimates.
cohort_samples: {
  ACC: 79, CHOL: 45, DLBC: 48, UCS: 57,
  ESCA: 196, HNSC: 566, PAAD: 183,
  BLCA: 430, BRCA: 1220, CESC: 310, COADREAD: 440, GBMLGG: 710, KICH: 100, KIPAN: 1020, KIRC: 610,
  KIRP: 330, LAML: 180, LIHC: 430, LUAD: 580, LUSC: 560, MESO: 90, OV: 310, PCPG: 190, PRAD: 550,
  SARC: 270, SKCM: 480, STAD: 450, STES: 650, TGCT: 160, THCA: 570, THYM: 130, UCEC: 210, UVM: 80,
}

# The nearest disease that integrated.tsv has. KIPAN, STES and the like join several cohorts.
cohort_diseases:
  ACC: "DOID:3953"
  BLCA: "DOID:11054"
  BRCA: "DOID:1612"
  CESC: "DOID:4362"
  CHOL: "DOID:4606"
  COADREAD: "DOID:219"
  DLBC: "DOID:2531"
  ESCA: "DOID:5041"
  GBMLGG: "DOID:3070"
  HNSC: "DOID:11934"
  KICH: "DOID:263"
  KIPAN: "DOID:263"
  KIRC: "DOID:263"
  KIRP: "DOID:263"
  LAML: "DOID:2531"
  LIHC: "DOID:3571"
  LUAD: "DOID:1324"
  LUSC: "DOID:1324"
  MESO: "DOID:1790"
  OV: "DOID:2394"
  PAAD: "DOID:1793"
  PCPG: "DOID:3953"
  PRAD: "DOID:10283"
  SARC: "DOID:1115"
  SKCM: "DOID:1909"
  STAD: "DOID:10534"
  STES: "DOID:10534"
  TGCT: "DOID:2998"
  THCA: "DOID:1781"
  THYM: "DOID:3277"
  UCEC: "DOID:363"
  UCS: "DOID:363"
  UVM: "DOID:2174"

datasets:
  all_aml:
    recipe: all_aml
    files: []
    description: Acute leukemias in three subtypes, HU6800 microarray
    shares_samples_with: [leukemia]  # it is the training set of the same study
    shape: [38, 5000]
    classes: {ALL-B: 19, ALL-T: 8, AML: 11}
    diseases: ["DOID:2531"]
    probe_map: GPL80.rda
    cite: [golub1999, brunet2004]
  colon:
    recipe: colon
    files: [Colon.rda, colon.csv]
    description: Colon tumours and normal colon, microarray
    shape: [62, 2000]
    classes: {normal: 22, tumour: 40}
    diseases: ["DOID:219"]
    cite: [alon1999]
  leukemia:
    recipe: leukemia
    files: [golub.RData]
    description: Acute lymphoblastic and myeloid leukemia, HU6800 microarray
    shape: [72, 7129]
    classes: {ALL: 47, AML: 25}
    diseases: ["DOID:2531"]
    probe_map: GPL80.rda
    cite: [golub1999]
  lung:
    recipe: lung
    files: [gordon.RData]
    description: Lung adenocarcinoma and mesothelioma, U95 microarray
    shape: [181, 12412]
    classes: {adenocarcinoma: 150, mesothelioma: 31}
    diseases: ["DOID:1324"]
    probe_map: Human_AFFY_HG_U95_MSigDB_7_0_final.chip
    cite: [gordon2002]
  prostate:
    recipe: prostate
    files: [prostate.train.rda, prostate.test.rda]
    description: Prostate tumours and normal prostate, microarray
    shape: [136, 12206]
    classes: {normal: 59, tumour: 77}
    diseases: ["DOID:10283"]
    cite: [singh2002]

  esca:
    cohorts: [ESCA]
    description: Esophageal carcinoma and normal tissue, TCGA RNA-seq
    shape: [195, 20502]
    classes: {normal: 11, tumour: 184}
    counts_unconfirmed: true
    diseases: ["DOID:5041"]
    cite: &tcga [tomczak2015, rtcga]
  paad_hnsc_chol:
    cohorts: [PAAD, HNSC, CHOL]
    description: Pancreatic, head and neck, and bile duct tumours, TCGA RNA-seq
    shape: [734, 20502]
    classes: {PAAD: 178, HNSC: 520, CHOL: 36}
    counts_unconfirmed: true
    diseases: ["DOID:1793", "DOID:11934", "DOID:4606"]
    cite: *tcga
  paad_esca_chol:
    cohorts: [PAAD, ESCA, CHOL]
    description: Pancreatic, esophageal and bile duct tumours, TCGA RNA-seq
    shape: [398, 20502]
    classes: {PAAD: 178, ESCA: 184, CHOL: 36}
    counts_unconfirmed: true
    diseases: ["DOID:1793", "DOID:5041", "DOID:4606"]
    cite: *tcga
  paad_hnsc_esca:
    cohorts: [PAAD, HNSC, ESCA]
    description: Pancreatic, head and neck, and esophageal tumours, TCGA RNA-seq
    shape: [882, 20502]
    classes: {PAAD: 178, HNSC: 520, ESCA: 184}
    counts_unconfirmed: true
    diseases: ["DOID:1793", "DOID:11934", "DOID:5041"]
    cite: *tcga
  hnsc_esca_chol:
    cohorts: [HNSC, ESCA, CHOL]
    description: Head and neck, esophageal and bile duct tumours, TCGA RNA-seq
    shape: [740, 20502]
    classes: {HNSC: 520, ESCA: 184, CHOL: 36}
    counts_unconfirmed: true
    diseases: ["DOID:11934", "DOID:5041", "DOID:4606"]
    cite: *tcga
  lung_epithelium:
    unavailable: >-
      the paper gives a wrong accession, and its three classes of the GSE86618 cells are unconfirmed;
      define lung_epithelium under `datasets` in your config, as docs/datasets.md shows
    description: 540 lung epithelial cells, single-cell RNA-seq
    cite: [xu2016]

  paad_hnsc_chol_subset:
    recipe: paad_hnsc_chol_subset
    files: [pdac.rda, HNSC.RData, CHOL.rnaseq.20160128.rda]
    description: Some of the tumours and genes of paad_hnsc_chol, from three copies of TCGA's RNA-seq data
    shape: [209, 1024]
    classes: {PAAD: 130, HNSC: 43, CHOL: 36}
    diseases: ["DOID:1793", "DOID:11934", "DOID:4606"]
    shares_samples_with: [tcga_PAAD, tcga_HNSC, tcga_CHOL]
    subset_of: paad_hnsc_chol
    cite: *tcga

  # Stand-ins: real data of the same kind as a paper's dataset.
  chol:
    cohorts: [CHOL]
    description: Bile duct tumours and normal tissue, TCGA RNA-seq
    shape: [45, 20502]
    classes: {normal: 9, tumour: 36}
    diseases: ["DOID:4606"]
    stands_in_for: [esca]
    cite: *tcga
  acc_chol_ucs:
    cohorts: [ACC, CHOL, UCS]
    description: Adrenocortical, bile duct and uterine tumours, TCGA RNA-seq
    shape: [172, 20502]
    classes: {ACC: 79, CHOL: 36, UCS: 57}
    diseases: ["DOID:3953", "DOID:4606", "DOID:363"]
    stands_in_for: &three_cohorts [paad_hnsc_chol, paad_esca_chol, paad_hnsc_esca, hnsc_esca_chol]
    cite: *tcga
  chol_dlbc_ucs:
    cohorts: [CHOL, DLBC, UCS]
    description: Bile duct tumours, B-cell lymphomas and uterine tumours, TCGA RNA-seq
    shape: [141, 20502]
    classes: {CHOL: 36, DLBC: 48, UCS: 57}
    diseases: ["DOID:4606", "DOID:2531", "DOID:363"]
    stands_in_for: *three_cohorts
    cite: *tcga
  treutlein:
    recipe: treutlein
    files: [treutlein.rda]
    description: Mouse lung epithelial cells, single-cell RNA-seq
    shape: [80, 23271]
    classes: {AT1: 41, AT2: 12, BP: 13, Clara: 11, ciliated: 3}
    species: mouse
    stands_in_for: [lung_epithelium]
    cite: [treutlein2014]
  yan:
    recipe: yan
    files: [yan.rda]
    description: Human embryo cells at six stages, single-cell RNA-seq
    shape: [90, 20214]
    classes: {zygote: 6, 2cell: 6, 4cell: 12, 8cell: 20, 16cell: 16, blast: 30}
    stands_in_for: [lung_epithelium]
    cite: [yan2013]
  pbmc:
    recipe: pbmc
    files: [pbmc_facs.RData]
    description: Sorted human blood cells, single-cell RNA-seq
    shape: [3774, 16791]
    classes: {B cell: 767, CD14+: 163, CD34+: 687, NK cell: 673, T cell: 1484}
    sparse: true
    stands_in_for: [lung_epithelium]
    cite: [zheng2017]
