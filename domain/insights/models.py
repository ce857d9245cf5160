__models__: list[type] = []
