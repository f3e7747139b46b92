from seqtell.cli import main

main()
