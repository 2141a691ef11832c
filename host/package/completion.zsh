#compdef osecpu-ar osecpu-as osecpu-cc osecpu-dap osecpu-lbstk osecpu-load osecpu-new osecpu-nm osecpu-objdump osecpu-ranlib osecpu-sim
_gnu_generic "$@"
