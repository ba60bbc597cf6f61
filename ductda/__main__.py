from ductda.cli import main

main()
