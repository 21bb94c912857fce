# The example: the three papers' studies on the ALL_AML data that the package ships. It downloads nothing.
name: example
studies:
  ljelsr: {extends: papers/ljelsr, datasets: [all_aml], annotation: shipped}
  rhnmf: {extends: papers/rhnmf, datasets: [all_aml], annotation: shipped}
  fld-nrs: {extends: papers/fld-nrs, datasets: [all_aml], annotation: shipped}
