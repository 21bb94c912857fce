# The example: the three papers' studies on the ALL_AML data that the package ships. It downloads nothing.
name: example
studies:
  # Half the usual repeats of its 1,331 grid points keep the example under two minutes.
  ljelsr: {extends: papers/ljelsr, datasets: [all_aml], annotation: shipped, repeats: 5}
  rhnmf: {extends: papers/rhnmf, datasets: [all_aml], annotation: shipped}
  fld-nrs: {extends: papers/fld-nrs, datasets: [all_aml], annotation: shipped}
