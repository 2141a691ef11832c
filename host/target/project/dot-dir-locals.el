((nil . ((dape-command . (osecpu compile "make" :program "build/debug.bin")))))
