toco_tests(store_tests store toco_store lmdb)
