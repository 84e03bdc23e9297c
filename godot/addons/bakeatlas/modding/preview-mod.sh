#!/bin/sh
# Shows a mod's billboards in the browser, and bakes them again at every save:
#
#   preview-mod.sh MOD_FOLDER [more options of bakeatlas]
#
# It keeps a cache of its own, so the game's is never touched.
set -eu
game=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
pack="@PACK@"

if [ $# -gt 0 ]; then
  mod=$1
  shift
else
  printf "Drop your mod's folder here, and press Enter: "
  # Terminals paste a dropped path with backslashes, which this read undoes, or in single quotes.
  # shellcheck disable=SC2162
  read mod
  mod=${mod#\'}
  mod=${mod%\'}
fi
if [ ! -d "$mod" ]; then
  echo "That is not a folder. Give the folder of your mod, not a file in it." >&2
  exit 2
fi
mod=$(CDPATH='' cd -- "$mod" && pwd)

# In a macOS application the pack is in Resources, beside the folder of the programs.
data=$game
[ -e "$data/$pack" ] || data=$game/../Resources
for base in "$game/billboards.base.cache" "$data/billboards.base.cache"; do
  if [ -f "$base" ]; then
    set -- --base "$base" "$@"
    break
  fi
done

exec "$game/bakeatlas" bake "$game" --res "$data/$pack" --mod "$mod" \
  --cache "${XDG_CACHE_HOME:-$HOME/.cache}/bakeatlas/$pack/$(basename -- "$mod").cache" \
  --watch --serve --open "$@"
