toco_tests(vm_tests vm toco_vm)
