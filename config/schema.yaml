# JSON Schema of a config. `problem` is the wording of the error for a value that breaks a rule.
type: object
additionalProperties: false
required: [studies]
properties:
  name: {$ref: "#/$defs/folder_name", default: run, description: "Results go to results/<name>/."}
  outdir: {type: string, description: "The output folder, in place of results/<name>/."}
  mirror: {type: string, description: A folder that is searched for source files first and never written to.}
  offline: {type: boolean, default: false, description: Download nothing.}
  resources: {type: string, default: resources, description: Where downloads are kept.}
  seed: {type: integer, minimum: 0, default: 0}
  fits_per_job:
    type: [integer, string]
    pattern: ^auto$
    minimum: 1
    default: auto
    problem: is neither 'auto' nor a whole number from 1 up.
  only: {type: array, items: {type: string}, description: Run only these studies.}
  base_dir: {type: string, default: ., description: Where relative paths start.}
  code_dir: {type: string, default: ., description: "Where a method's own module lies; the config's folder."}
  failed_downloads:
    type: object
    additionalProperties: {type: string}
    default: {}
    description: Why each file could not be had. The launcher sets it.
  datasets:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
    default: {}
  studies:
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/folder_name"}
    additionalProperties: {$ref: "#/$defs/study"}

$defs:
  name:
    type: string
    pattern: '^(?!\.\.?$)[^/\\\x00-\x1f]+$'
    maxLength: 100
    problem: cannot be a name, which has 1 to 100 characters, no slash, and is not '.' or '..'.
  folder_name:
    type: string
    pattern: '^[^./\\{}\x00-\x1f][^/\\{}\x00-\x1f]*$'
    maxLength: 100
    problem: cannot name a folder inside the output folder. Leave out slashes, braces and a leading dot.
  names: {type: array, items: {type: string}, uniqueItems: true}

  dataset:
    type: object
    additionalProperties: false
    properties:
      expression: {type: string, description: Path or URL.}
      labels: {type: string, description: Path or URL.}
      annotations: {type: string, description: "A table of facts about the samples, to compare subtypes with."}
      label_column: {type: string}
      group_column: {type: string}
      batch_column: {type: string}
      survival:
        type: array
        items: {type: [string, array]}
        description: "The time and the event column, as [OS.time, OS]; or a list of such pairs."
      genes_in: {enum: [rows, columns]}
      layer: {type: string}
      shape:
        type: array
        items: {type: integer, minimum: 1}
        minItems: 2
        maxItems: 2
        description: Samples and genes, for sizing jobs only.
      cohorts:
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: string, pattern: "^[A-Za-z]{2,10}$", problem: is not a TCGA cohort code such as BRCA.}
      join: {type: array, items: {type: string}, minItems: 2, uniqueItems: true}
      from: {type: string}
      preprocess: {type: array, items: {$ref: "#/$defs/step"}}
      probe_map: {type: string, description: "A file, or a chip of the catalogue."}
      validate_on: {$ref: "#/$defs/names"}
      diseases: {$ref: "#/$defs/names"}
      description: {type: string}
  step:
    type: [string, object]
    maxProperties: 1
    problem: "is not one step. Write each as a list item of its own, as in [log2, {top_variance: 2000}]."
    properties:
      floor: {type: number}
      ceiling: {type: number}
      top_variance: {type: integer, minimum: 1}
      subsample: {type: integer, minimum: 4}
      keep_genes: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
      keep_classes: {type: array, items: {type: string}, minItems: 2, uniqueItems: true}

  study:
    type: object
    additionalProperties: false
    properties:
      extends: {type: string}
      title: {type: string}
      paper: {enum: [ljelsr, rhnmf, fld-nrs], description: Whose tables and claims to build.}
      task: {enum: [clustering, classification, discovery]}
      k:
        type: [array, string, integer]
        items: {type: integer, problem: is not a whole number.}
        problem: is not a number of subtypes. Write it as 3, 2-8 or [2, 4].
        description: The numbers of subtypes that discovery tries.
      datasets: {$ref: "#/$defs/names"}
      folds: {type: integer, minimum: 2, maximum: 200}
      repeats: {type: integer, minimum: 1, maximum: 100, description: How often the folds or resamples are drawn.}
      metric: {enum: [balanced_accuracy, accuracy, auc], description: What tunes and ranks.}
      max_genes: {type: integer, minimum: 1, description: The largest panel that may be recommended.}
      reference_genes: {type: boolean, description: Whether a few stable genes take the place of median_ratio.}
      top_variance: {type: integer, minimum: 1, description: Genes to keep after each dataset's own steps.}
      runs: {type: integer, minimum: 1, maximum: 1000}
      n_genes: {type: integer, minimum: 1, description: Genes listed for a method that scores and does not select.}
      classifier: {$ref: "#/$defs/estimator"}
      annotation: {enum: [shipped, download], description: Whether to fetch probe maps and disease scores.}
      gene_sets: {type: string, description: "A GMT file, in place of GO."}
      disease_pool: {type: string, description: A GeneCards export or a gene list.}
      methods:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/method"}

  estimator:
    type: object
    additionalProperties: false
    required: [class]
    properties:
      class: {type: string}
      params: {type: object}
  grid:
    type: object
    additionalProperties: {type: array, minItems: 1}
  method:
    type: object
    additionalProperties: false
    properties:
      class: {type: string}
      base: {type: string, description: The catalogue method to start from.}
      params: {type: object}
      grid: {$ref: "#/$defs/grid"}
      classifier: {$ref: "#/$defs/estimator"}
      datasets: {$ref: "#/$defs/names"}
      per_dataset:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            params: {type: object}
            grid: {$ref: "#/$defs/grid"}
      variant: {type: boolean}
      description: {type: string}
      cost:
        type: object
        additionalProperties: false
        properties:
          per_fit: {type: number, minimum: 0}
          linear: {type: number, minimum: 0}
          quadratic: {type: number, minimum: 0}
          per_run: {type: number, minimum: 0}
          copies: {type: number, minimum: 0}
