<script setup>
import { ElMessage, ElMessageBox } from 'element-plus';
import { ref } from 'vue';
import { FRUITS } from '../../samples.js';

const [isEditing, isFiltering, remark, tab] = [ref(false), ref(false), ref(''), ref('Apple')];
const few = FRUITS.slice(0, 3);
const notify = () => ElMessage({ message: 'Order saved', duration: 0, showClose: true, grouping: true });
const ask = () => ElMessageBox.confirm('Archive the order?').catch(() => {});
</script>

<template>
  <div class="row">
    <el-button @click="isEditing = true">Edit</el-button>
    <el-button @click="isFiltering = true">Drawer</el-button>
    <el-button @click="ask">Archive</el-button>
    <el-dropdown>
      <el-button>Options</el-button>
      <template #dropdown>
        <el-dropdown-menu>
          <el-dropdown-item v-for="fruit in few" :key="fruit">{{ fruit }}</el-dropdown-item>
        </el-dropdown-menu>
      </template>
    </el-dropdown>
    <el-popconfirm title="Delete the order?">
      <template #reference><el-button>Delete</el-button></template>
    </el-popconfirm>
    <el-tooltip content="Sends it now"><el-button @click="notify">Send</el-button></el-tooltip>
  </div>
  <el-dialog v-model="isEditing" title="Edit the order">
    <el-input v-model="remark" placeholder="Remark" />
    <template #footer><el-button @click="isEditing = false">Save</el-button></template>
  </el-dialog>
  <el-drawer v-model="isFiltering" title="Filters"><el-checkbox>Only open orders</el-checkbox></el-drawer>
  <el-alert title="All is well" />
  <el-menu mode="horizontal" :ellipsis="false">
    <el-menu-item index="home">Home</el-menu-item>
    <el-sub-menu index="fruit">
      <template #title>Fruit</template>
      <el-menu-item v-for="fruit in few" :key="fruit" :index="fruit">{{ fruit }}</el-menu-item>
    </el-sub-menu>
  </el-menu>
  <el-tabs v-model="tab">
    <el-tab-pane v-for="fruit in few" :key="fruit" :label="fruit" :name="fruit">All about {{ fruit }}</el-tab-pane>
  </el-tabs>
  <el-collapse>
    <el-collapse-item v-for="title in ['Shipping', 'Returns']" :key="title" :title="title"
      >About {{ title }}</el-collapse-item
    >
  </el-collapse>
</template>
