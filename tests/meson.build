# SPDX-License-Identifier: MIT

alias_target('trefoil', libtrefoil, trefoil_runtime_targets)
alias_target('trefoil-llvmpipe', libtrefoil_llvmpipe, trefoil_runtime_targets)
