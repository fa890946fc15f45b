from gilded_tower.cli import main

main()
