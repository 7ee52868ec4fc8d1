"""`rig boards`."""

from rig.cli.options import BoardOption, ShelfOption, shelf_request

_COLUMNS = ("Board", "Where", "State", "Build", "Holder", "Wear")


def command(board: BoardOption = None, shelf: ShelfOption = None) -> None:
    """Show each board's state, build, holder and wear."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from rig.jobs.boards import survey, unshelved
    from rig.shelf.shelf import open_shelf

    with open_shelf(shelf_request(board, shelf)) as opened:
        rows = survey(opened)
    table = Table(*_COLUMNS, box=None, pad_edge=False)
    for row in rows:
        state = Text(row.state, style="red" if row.trouble else "")
        rest = (Text(cell or "-") for cell in (row.build, row.holder, row.wear))
        table.add_row(Text(row.name), Text(row.where), state, *rest)
    # Wide enough that no serial string is ever cut or folded.
    Console(width=1000).print(table)
    print(f"\nboards: {opened.source}")
    for row in rows:
        if row.trouble:
            print(f"{row.name}: {row.trouble}")
    for spare in unshelved(opened):
        print(f"attached but not used here: usb:{spare.serial} at {spare.port}; see `rig init`")
